"""Sessions kept past their transcripts, as bundles."""
