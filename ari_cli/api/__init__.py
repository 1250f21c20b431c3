"""One function a command. This is the layer that takes file names."""
