//! `print!` and `println!` that share the buffer of [`Printer::stdout`](crate::Printer::stdout).
//!
//! They are used just as std's are, in any function and on any thread.
//!
//! ```
//! use common::buffered::{print, println};
//!
//! print!("{:.2} ", 0.5);
//! common::Printer::stdout().print(7);
//! println!();
//! ```

// An exported macro lands at the crate's root. There, one named `println` would clash with std's
// for whoever writes `use common::*`.
#[doc(hidden)]
#[macro_export]
macro_rules! buffered_print {
    ($($text:tt)*) => {{
        $crate::buffered::emit(format_args!($($text)*), "");
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! buffered_println {
    () => {
        $crate::buffered_print!("\n")
    };
    ($($text:tt)*) => {{
        $crate::buffered::emit(format_args!($($text)*), "\n");
    }};
}

#[doc(inline)]
pub use {buffered_print as print, buffered_println as println};

/// What the macros call, once their arguments have been evaluated.
#[doc(hidden)]
#[inline]
pub fn emit(text: std::fmt::Arguments, ending: &str) {
    let mut output = crate::output::standard_output();
    std::fmt::write(&mut output, text).unwrap();
    output.add(ending.as_bytes());
}
