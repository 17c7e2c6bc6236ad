//! Course checks, and grading a class.
