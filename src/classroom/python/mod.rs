//! Runs checks that are written in Python for check50.
