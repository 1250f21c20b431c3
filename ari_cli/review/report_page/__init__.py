"""The data of the HTML page, and the markup, styles and scripts that show it."""
