//! Reading, starting, watching and submitting, and timed contests.
