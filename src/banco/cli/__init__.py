"""Arguments in, one public function, a presenter out."""
