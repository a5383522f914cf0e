//! What solutions share. A submission gets only the modules that its solution needs.

mod buffer;
mod debug;
mod printer;
mod random;
mod readable;
mod scanner;
mod simd;
mod stack;

pub use printer::{Printable, Printer};
pub use random::Random;
pub use readable::Readable;
pub use scanner::Scanner;
pub use simd::positions;
pub use stack::with_large_stack;
