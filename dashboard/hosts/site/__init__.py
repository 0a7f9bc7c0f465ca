"""The app as a folder of static files. web/site/ answers its calls in the browser."""
