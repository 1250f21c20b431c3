"""At map time: conversions on the proposed rows, and the doubts from planning and trying them."""
