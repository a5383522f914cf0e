//! Printing that can stay in a submission.

/// Prints its place and each expression with its value on standard error, if debug assertions are on.
/// In the judge's build it prints nothing and evaluates nothing.
///
/// ```
/// let (row, sums) = (3, [1, 2]);
/// common::debug!(row, sums); // [src/main.rs:2:1] row = 3; sums = [1, 2];
/// ```
#[macro_export]
macro_rules! debug {
    ($($value:expr),* $(,)?) => {
        if cfg!(debug_assertions) {
            let values: &[String] = &[$(format!(" {} = {:?};", stringify!($value), $value)),*];
            // In a submission, a whole module shares one line, and only the column tells places apart.
            eprintln!("[{}:{}:{}]{}", file!(), line!(), column!(), values.concat());
        }
    };
}
