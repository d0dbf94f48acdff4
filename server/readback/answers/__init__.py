"""One module a question. Each returns typed items that every surface can show."""
