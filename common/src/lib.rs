//! What solutions share. A submission gets only the modules that its solution needs.

pub mod buffered;
mod debug;
mod hook;
mod output;
mod printer;
mod random;
mod scanner;
mod simd;
mod stack;

pub use printer::{Printable, Printer};
pub use random::Random;
pub use scanner::{Readable, Scanner};
pub use simd::positions;
pub use stack::with_large_stack;
