//! The process that starts a program, enforces its limits and leaves nothing of it behind.

use super::usage::Family;
use super::{open_stream, Ending, Measured, Request, STDERR, STDOUT};
use anyhow::{ensure, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::process::{parent_id, CommandExt};
use std::process::Command;
use std::time::{Duration, Instant};

pub const COMMAND: &str = "warden";
const STACK_BYTES: u64 = 8 << 20;
const TICK: Duration = Duration::from_millis(10);

/// Serves requests in the current directory until its input closes, then removes that directory.
pub fn serve() -> Result<()> {
    let (scratch, parent) = (std::env::current_dir()?, parent_id());
    extern "C" fn wake(_: libc::c_int) {}
    // SAFETY: the handler does nothing. Without `SA_RESTART`, each tick interrupts the wait for the program.
    unsafe {
        let action = libc::sigaction {
            sa_sigaction: wake as *const () as usize,
            ..std::mem::zeroed()
        };
        libc::sigaction(libc::SIGALRM, &action, std::ptr::null_mut());
        // Adopt the program's orphans, so that even one that leaves its group can be found.
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
    }
    let streams = [open_stream(STDOUT)?, open_stream(STDERR)?];
    let served = io::stdin().lines().try_for_each(|line| {
        let measured = watch(&serde_json::from_str(&line?)?, &streams, parent)?;
        Ok(io::stdout().write_all((serde_json::to_string(&measured)? + "\n").as_bytes())?)
    });
    fs::remove_dir_all(scratch)?;
    served.or_else(|error| {
        if parent_id() == parent {
            Err(error)
        } else {
            Ok(())
        }
    })
}

fn start(request: &Request, streams: &[File; 2]) -> Result<libc::pid_t> {
    let mut command = Command::new(&request.program);
    command
        .args(&request.arguments)
        .env_clear()
        .process_group(0);
    command
        .stdin(File::open(&request.input)?)
        .stdout(streams[0].try_clone()?)
        .stderr(streams[1].try_clone()?);
    // The program inherits these.
    for (kind, most) in [
        (libc::RLIMIT_STACK, STACK_BYTES),
        (libc::RLIMIT_CORE, 0),
        (libc::RLIMIT_FSIZE, request.limits.file_bytes),
    ] {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointers are to live values.
        unsafe {
            libc::getrlimit(kind, &mut limit);
            libc::setrlimit(
                kind,
                &libc::rlimit {
                    rlim_cur: most.min(limit.rlim_max),
                    ..limit
                },
            );
        }
    }
    if request.limits.exact_memory {
        // A hook makes std fork. Its faster default shares this process's memory until `exec`, and all of
        // that would count as the program's.
        // SAFETY: the hook does nothing.
        unsafe { command.pre_exec(|| Ok(())) };
    }
    Ok(command.spawn()?.id() as libc::pid_t)
}

fn set_ticks(interval: Duration) {
    let time = libc::timeval {
        tv_sec: 0,
        tv_usec: interval.as_micros() as _,
    };
    // SAFETY: the pointer is to a live value.
    unsafe {
        libc::setitimer(
            libc::ITIMER_REAL,
            &libc::itimerval {
                it_interval: time,
                it_value: time,
            },
            std::ptr::null_mut(),
        )
    };
}

fn watch(request: &Request, streams: &[File; 2], parent: u32) -> Result<Measured> {
    let (cpu_limit, memory_limit) = (
        Duration::from_millis(request.limits.cpu_ms),
        request.limits.memory_bytes,
    );
    let started = Instant::now();
    let mut family = Family::of(start(request, streams)?);
    let (mut cpu, mut peak_bytes, mut idle) = (Duration::ZERO, 0, Duration::ZERO);
    // Only time spent asleep counts against the clock, so waiting for a busy processor is never a TLE.
    let idle_limit = cpu_limit + Duration::from_secs(1);
    set_ticks(TICK);
    // SAFETY: all zeros is a valid `rusage`, and `wait4` gets pointers to live values.
    let (mut status, mut total) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    while unsafe { libc::wait4(family.leader, &mut status, 0, &mut total) } != family.leader {
        ensure!(
            io::Error::last_os_error().kind() == io::ErrorKind::Interrupted,
            "lost track of the program"
        );
        let now = family.usage();
        (cpu, peak_bytes) = (cpu.max(now.cpu), peak_bytes.max(now.resident_bytes));
        idle += if now.runnable { Duration::ZERO } else { TICK };
        if cpu > cpu_limit
            || peak_bytes > memory_limit
            || idle > idle_limit
            || parent_id() != parent
        {
            family.kill();
        }
    }
    let wall = started.elapsed();
    set_ticks(Duration::ZERO);
    family.kill_and_reap();

    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = cpu.max(duration(total.ru_utime) + duration(total.ru_stime));
    let peak_bytes =
        peak_bytes.max(total.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 });
    let ending = match libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)) {
        _ if peak_bytes > memory_limit => Ending::OverMemory,
        Some(libc::SIGXFSZ) => Ending::OverOutput,
        _ if cpu > cpu_limit => Ending::OverTime,
        _ if idle > idle_limit => Ending::Idle,
        Some(signal) => Ending::Signalled(signal),
        None => Ending::Exited(libc::WEXITSTATUS(status)),
    };
    Ok(Measured {
        ending,
        cpu,
        wall,
        peak_bytes,
    })
}
