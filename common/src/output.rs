//! The one standard output, which `Printer::stdout` and the buffered macros share.
//!
//! A lock for each number would slow the printer down a lot, and a lock for the printer's whole
//! life would stop other threads from printing. So the printer takes none. It only appends to its
//! buffer, and publishes how far it has got. Everything else happens under a lock.
//!
//! Before a macro adds to `text`, it moves the printer's fresh bytes there. So the pending output
//! is always `text`, followed by the fresh bytes:
//!
//! ```text
//! text                 | older output |
//! printer's buffer     | already moved or sent | fresh | the printer writes here |
//!                                              ^ taken ^ PUBLISHED
//! ```
//!
//! It is sent when either part is full, when the printer is flushed or dropped, before a scanner
//! reads, and when the program exits.
//!
//! std's lock on standard output is not used. It makes `println!` a third slower, and a solution
//! that held it would block the scanner on every other thread.

use std::cell::Cell;
use std::io::{self, ErrorKind::BrokenPipe, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};

/// As much as a pipe holds.
pub const CAPACITY: usize = 1 << 16;

/// On Windows, `process::exit` calls `ExitProcess`, which skips what `atexit` has registered.
pub const CAN_BUFFER: bool = cfg!(unix);

/// How many bytes of the printer's buffer are finished.
pub static PUBLISHED: AtomicUsize = AtomicUsize::new(0);

static LOCKED: AtomicBool = AtomicBool::new(false);

thread_local!(static HOLDS_LOCK: Cell<bool> = const { Cell::new(false) });

struct Pending {
    text: Vec<u8>,
    buffer: *const u8,
    taken: usize,
}

static mut PENDING: Pending = Pending {
    text: Vec::new(),
    buffer: [].as_ptr(),
    taken: 0,
};

extern "C" {
    fn atexit(call: extern "C" fn()) -> i32;
    fn _exit(status: i32) -> !;
}

/// Holds the lock until it is dropped. It must stay on the thread that made it.
pub struct Output {
    /// Whether this thread held the lock already, as it does when a `Display` impl prints.
    nested: bool,
}

/// The only way to the pending output. The scripts know by this name that a program uses it.
#[inline]
pub fn standard_output() -> Output {
    crate::hook::BEFORE_READ.get_or_init(|| {
        // SAFETY: the declaration matches C's.
        assert!(unsafe { atexit(send_at_exit) } == 0);
        send_before_read
    });
    let nested = HOLDS_LOCK.replace(true);
    while !nested && LOCKED.swap(true, Acquire) {
        std::thread::yield_now();
    }
    Output { nested }
}

impl Drop for Output {
    #[inline]
    fn drop(&mut self) {
        if !self.nested {
            HOLDS_LOCK.set(false);
            LOCKED.store(false, Release);
        }
    }
}

fn send_before_read() {
    stop_on_error(standard_output().send(&[]));
}

extern "C" fn send_at_exit() {
    match standard_output().send(&[]) {
        // The program keeps the status that it is exiting with.
        Err(error) if error.kind() == BrokenPipe => {}
        result => stop_on_error(result),
    }
}

impl Output {
    fn pending(&mut self) -> &mut Pending {
        // SAFETY: the lock keeps other threads out. No method runs a solution's code while it has
        // the reference, so a nested `Output` cannot make a second one.
        unsafe { &mut *std::ptr::addr_of_mut!(PENDING) }
    }

    /// Sends everything, so that the printer can fill `buffer` from its start.
    ///
    /// # Safety
    ///
    /// Only the one printer of standard output may call it. The bytes of `buffer` below `PUBLISHED`
    /// must stay in place and unchanged until the next call.
    pub unsafe fn rewind(&mut self, buffer: *const u8) {
        stop_on_error(self.send(&[]));
        PUBLISHED.store(0, Relaxed);
        let pending = self.pending();
        pending.buffer = buffer;
        pending.taken = 0;
    }

    /// Puts `bytes` behind all that is pending.
    #[inline]
    pub fn add(&mut self, bytes: &[u8]) {
        if !CAN_BUFFER || self.pending().text.len() + bytes.len() > CAPACITY {
            return stop_on_error(self.send(bytes));
        }
        let (text, fresh) = self.take_parts();
        if !fresh.is_empty() {
            text.extend_from_slice(fresh);
        }
        text.extend_from_slice(bytes);
    }

    /// Sends all that is pending, and then `last`.
    #[cold]
    fn send(&mut self, last: &[u8]) -> io::Result<()> {
        // SAFETY: descriptor 1 is standard output, and it is never closed.
        #[cfg(unix)]
        let mut out = std::mem::ManuallyDrop::<std::fs::File>::new(unsafe {
            std::os::fd::FromRawFd::from_raw_fd(1)
        });
        #[cfg(not(unix))]
        let mut out = io::stdout();
        let (text, fresh) = self.take_parts();
        out.write_all(text)?;
        out.write_all(fresh)?;
        out.write_all(last)?;
        text.clear();
        out.flush()
    }

    /// The text, and what the printer has published since the last call.
    #[inline]
    fn take_parts(&mut self) -> (&mut Vec<u8>, &[u8]) {
        let pending = self.pending();
        let end = PUBLISHED.load(Acquire);
        let start = std::mem::replace(&mut pending.taken, end);
        // SAFETY: `rewind` was promised that these bytes stay until its next call, which needs the lock.
        // If there is no printer, `start` and `end` are 0.
        let fresh = unsafe { std::slice::from_raw_parts(pending.buffer.add(start), end - start) };
        (&mut pending.text, fresh)
    }
}

impl std::fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.add(text.as_bytes());
        Ok(())
    }
}

/// Ends the program if a write failed. `process::exit` will not do: the program may be exiting
/// already, and a second call would abort it, or wait for ever with the lock held.
fn stop_on_error(result: io::Result<()>) {
    if let Err(error) = result {
        // SAFETY: the declaration matches C's.
        unsafe { _exit(report_failed_write(error)) }
    }
}

/// Returns the exit status for `error`. A closed pipe only means that nobody wants the rest.
pub fn report_failed_write(error: io::Error) -> i32 {
    if error.kind() == BrokenPipe {
        // A panic that is unwinding keeps its status.
        return if std::thread::panicking() { 101 } else { 0 };
    }
    eprintln!("cannot write the output: {error}");
    1
}
