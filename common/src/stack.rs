//! Room for deep recursion.

/// Runs `solve` on a 256 MB stack, of which only the part in use counts as memory.
///
/// Panics if `solve` does, or if no thread can be started.
///
/// ```
/// fn depth(n: u32) -> u32 {
///     if n == 0 { 0 } else { 1 + depth(n - 1) }
/// }
/// assert_eq!(common::with_large_stack(|| depth(1_000_000)), 1_000_000);
/// ```
pub fn with_large_stack<T: Send>(solve: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .name("solve".into())
            .stack_size(256 << 20);
        let running = thread
            .spawn_scoped(scope, solve)
            .expect("no thread with a large stack");
        running
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
