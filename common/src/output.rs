//! The one standard output, which `Printer::stdout` and the buffered macros share.
//!
//! A lock for each number would halve the printer's speed, and a lock for the printer's whole life
//! would stop other threads from printing. So the printer takes none. It only appends to its
//! buffer, and publishes how far it has got. Everything else happens under std's lock on standard
//! output, which a thread can take again, as it must if a `Display` impl prints.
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

use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind::BrokenPipe, StdoutLock, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

/// As much as a pipe holds.
pub const CAPACITY: usize = 1 << 16;

/// On Windows, `process::exit` calls `ExitProcess`, which skips what `atexit` has registered.
pub const CAN_WAIT: bool = cfg!(unix);

/// How many bytes of the printer's buffer are finished.
pub static PUBLISHED: AtomicUsize = AtomicUsize::new(0);

struct Pending {
    text: RefCell<Vec<u8>>,
    buffer: Cell<*const u8>,
    taken: Cell<usize>,
}

// SAFETY: only the methods of `Output` touch it, and an `Output` holds the lock.
unsafe impl Sync for Pending {}

static PENDING: Pending = Pending {
    text: RefCell::new(Vec::new()),
    buffer: Cell::new(std::ptr::null()),
    taken: Cell::new(0),
};

extern "C" {
    fn atexit(call: extern "C" fn()) -> i32;
    fn _exit(status: i32) -> !;
}

/// The right to touch the pending output.
pub struct Output {
    _lock: StdoutLock<'static>,
}

/// The only way to the pending output. The scripts know by this name that a program uses it.
#[inline]
pub fn standard_output() -> Output {
    crate::hook::BEFORE_READ.get_or_init(|| {
        // SAFETY: the declaration matches C's.
        assert!(unsafe { atexit(send_at_exit) } == 0);
        || stop_on_error(standard_output().send(&[]))
    });
    Output {
        _lock: io::stdout().lock(),
    }
}

extern "C" fn send_at_exit() {
    match standard_output().send(&[]) {
        // The program keeps the status that it is exiting with.
        Err(error) if error.kind() == BrokenPipe => {}
        result => stop_on_error(result),
    }
}

impl Output {
    /// Makes `buffer` the printer's buffer.
    ///
    /// # Safety
    ///
    /// There must be one such buffer at a time. Its bytes below `PUBLISHED` must stay in place and
    /// unchanged until `rewind` is called.
    pub unsafe fn watch(&self, buffer: *const u8) {
        PENDING.buffer.set(buffer);
    }

    /// Sends everything, so that the printer can start its buffer again. Only the printer calls it.
    pub fn rewind(&mut self) {
        stop_on_error(self.send(&[]));
        PUBLISHED.store(0, Ordering::Relaxed);
        PENDING.taken.set(0);
    }

    /// Puts `bytes` behind all that is pending.
    #[inline]
    pub fn add(&mut self, bytes: &[u8]) {
        let mut text = PENDING.text.borrow_mut();
        if !CAN_WAIT || text.len() + bytes.len() > CAPACITY {
            drop(text);
            return stop_on_error(self.send(bytes));
        }
        text.extend_from_slice(self.take_fresh());
        text.extend_from_slice(bytes);
    }

    /// Sends all that is pending, and then `last`.
    #[cold]
    fn send(&self, last: &[u8]) -> io::Result<()> {
        let mut text = PENDING.text.borrow_mut();
        let mut out = io::stdout();
        out.write_all(text.drain(..).as_slice())?;
        out.write_all(self.take_fresh())?;
        out.write_all(last)?;
        out.flush()
    }

    /// What the printer has published since the last call.
    #[inline]
    fn take_fresh(&self) -> &[u8] {
        let end = PUBLISHED.load(Ordering::Acquire);
        let start = PENDING.taken.replace(end);
        if start == end {
            return &[];
        }
        // SAFETY: `watch` was promised that these bytes stay until `rewind`, which needs the lock.
        unsafe { std::slice::from_raw_parts(PENDING.buffer.get().add(start), end - start) }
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
