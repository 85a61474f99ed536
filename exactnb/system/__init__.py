"""Files, threads, processes and the progress bar. Nothing here knows naive Bayes."""
