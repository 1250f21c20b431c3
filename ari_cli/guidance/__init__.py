"""What users bring besides the schemas: hints, concepts and memory."""
