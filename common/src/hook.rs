//! Lets the scanner send pending output without naming the code that prints, which would put that
//! code in every submission.

use std::sync::OnceLock;

/// If it is set, a scanner calls it before each read that could make it wait.
pub static BEFORE_READ: OnceLock<fn()> = OnceLock::new();
