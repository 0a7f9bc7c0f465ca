"""The app as a folder of static files. web/backends/site/ answers its calls in the browser."""
