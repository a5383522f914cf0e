//! The system calls that neither std nor rustix wraps. All of the program's unsafe code is here.

use rustix::io::{fcntl_setfd, FdFlags};
use rustix::process::Pid;
use std::fs::File;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// Output into a closed pipe, as with `| head`, then ends the command with no message.
pub fn end_quietly_on_a_closed_pipe() {
    // SAFETY: this restores a default.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

/// Makes std start the program by `fork`. Its faster way shares this process's memory until `exec`,
/// and all of that would count as the program's.
pub fn start_by_fork(command: &mut Command) {
    // SAFETY: the hook does nothing.
    unsafe { command.pre_exec(|| Ok(())) };
}

/// The reading end and the writing end. macOS has no `pipe2` to set the flag at once.
pub fn pipe() -> io::Result<(File, File)> {
    let (reading, writing) = rustix::pipe::pipe()?;
    fcntl_setfd(&reading, FdFlags::CLOEXEC)?;
    fcntl_setfd(&writing, FdFlags::CLOEXEC)?;
    Ok((reading.into(), writing.into()))
}

/// While it lives, [`wait_for_child`] returns at least once in each interval.
pub struct Ticker;

impl Ticker {
    pub fn start(interval: Duration) -> Self {
        extern "C" fn wake(_: libc::c_int) {}
        // SAFETY: all zeros is a valid `sigaction`, and the handler does nothing. Without
        // `SA_RESTART`, the signal interrupts a wait.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = wake as *const () as usize;
            libc::sigaction(libc::SIGALRM, &action, std::ptr::null_mut());
        }
        set_timer(interval);
        Self
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        set_timer(Duration::ZERO);
    }
}

/// `interval` is under a second.
fn set_timer(interval: Duration) {
    let time = libc::timeval {
        tv_sec: 0,
        tv_usec: interval.subsec_micros() as libc::suseconds_t,
    };
    let timer = libc::itimerval {
        it_interval: time,
        it_value: time,
    };
    // SAFETY: the first pointer is to a live value, and the second may be null.
    unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, std::ptr::null_mut()) };
}

/// A child that has ended, and all that it used.
#[derive(Clone, Copy)]
pub struct Exit {
    pub id: Pid,
    pub status: ExitStatus,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// The next child to end, or `None` at a tick.
pub fn wait_for_child() -> io::Result<Option<Exit>> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and `wait4` gets pointers to live values.
    let (id, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, 0, &mut usage), usage)
    };
    let Some(id) = Pid::from_raw(id.max(0)) else {
        let error = io::Error::last_os_error();
        return match error.kind() {
            io::ErrorKind::Interrupted => Ok(None),
            _ => Err(error),
        };
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let memory_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok(Some(Exit {
        id,
        status: ExitStatus::from_raw(status),
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * memory_unit,
    }))
}

#[cfg(target_os = "macos")]
pub struct Task {
    pub cpu: Duration,
    pub resident_bytes: u64,
    pub is_running: bool,
}

#[cfg(target_os = "macos")]
#[allow(deprecated)] // libc points to another crate for the timebase
pub fn task(id: Pid) -> Task {
    // SAFETY: all zeros is valid for both structs, and each call gets a live one with its size.
    let (task, timebase) = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let mut timebase: libc::mach_timebase_info = std::mem::zeroed();
        let size = std::mem::size_of_val(&task) as libc::c_int;
        let buffer = std::ptr::from_mut(&mut task).cast();
        libc::proc_pidinfo(id.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, buffer, size);
        libc::mach_timebase_info(&mut timebase);
        (task, timebase)
    };
    let ticks = task.pti_total_user + task.pti_total_system;
    Task {
        cpu: Duration::from_nanos(ticks * u64::from(timebase.numer) / u64::from(timebase.denom)),
        resident_bytes: task.pti_resident_size,
        is_running: task.pti_numrunning > 0,
    }
}
