//! Writes a problem as an ICPC package.
