"""The one gate between every answer and every surface."""
