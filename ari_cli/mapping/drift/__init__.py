"""What has changed about a row's fields since it was written, where that harms the row."""
