"""Sessions kept past their transcripts, as bundles, and the record of those that were synced."""
