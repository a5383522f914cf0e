use crate::sandbox::Sandbox;
use rustix::process::{kill_process_group, Pid, Signal};
use std::io::{BufRead, BufReader, Read};
use std::ops::Deref;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{channel, Receiver};
use std::time::{Duration, Instant};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Workspace(Sandbox);

impl Deref for Workspace {
    type Target = Sandbox;
    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Workspace {
    /// With `common` and the scripts, and `extras` from the repository.
    pub fn with(extras: &[&str]) -> Self {
        Self(Sandbox::new(extras).unwrap())
    }

    /// With the problem `boj1`, whose `main` has this body.
    pub fn solving(body: &str) -> Self {
        let workspace = Self::with(&[]);
        workspace.problem("boj1", "time-limit-ms = 1000\nmemory-limit-mb = 64");
        workspace.main(body);
        workspace
    }

    pub fn problem(&self, name: &str, settings: &str) {
        let head = format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n[dependencies]\ncommon.workspace = true");
        self.put(
            &format!("{name}/Cargo.toml"),
            format!("{head}\n[package.metadata.judge]\n{settings}\n"),
        );
    }

    pub fn main(&self, body: &str) {
        self.put("boj1/src/main.rs", format!("fn main() {{\n{body}\n}}\n"));
    }

    pub fn sample(&self, name: &str, input: &str, answer: &str) {
        self.put(&format!("samples/1/{name}.in"), input);
        self.put(&format!("samples/1/{name}.out"), answer);
    }

    pub fn put(&self, file: &str, text: impl AsRef<[u8]>) {
        self.write(file, text).unwrap();
    }

    pub fn get(&self, file: &str) -> String {
        self.read(file).unwrap()
    }

    pub fn has(&self, file: &str) -> bool {
        self.root.join(file).exists()
    }

    pub fn remove(&self, file: &str) {
        std::fs::remove_file(self.root.join(file)).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .current_dir(&self.root)
            .env_remove("CARGO_TARGET_DIR");
        command
    }

    /// Runs a script, and checks its exit status and that it said each of `words`.
    #[track_caller]
    pub fn expect(&self, line: &str, status: i32, words: &[&str]) -> String {
        expect(&mut self.script(line), status, words)
    }
}

/// Returns standard output followed by standard error.
#[track_caller]
pub fn expect(command: &mut Command, status: i32, words: &[&str]) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(
        output.status.code(),
        Some(status),
        "{command:?} said:\n{text}"
    );
    for word in words {
        assert!(
            text.contains(word),
            "{command:?} did not say {word:?} in:\n{text}"
        );
    }
    text
}

#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A command that runs until it is dropped, which is like Ctrl-C.
pub struct Background {
    child: Child,
    lines: Receiver<String>,
}

impl Background {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .process_group(0)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        let streams: [Box<dyn Read + Send>; 2] = [
            Box::new(child.stdout.take().unwrap()),
            Box::new(child.stderr.take().unwrap()),
        ];
        for stream in streams {
            let sender = sender.clone();
            std::thread::spawn(move || {
                BufReader::new(stream)
                    .lines()
                    .map_while(Result::ok)
                    .try_for_each(|line| sender.send(line))
            });
        }
        Self { child, lines }
    }

    pub fn take_stdin(&mut self) -> ChildStdin {
        self.child.stdin.take().unwrap()
    }

    /// The next line that holds `words`.
    #[track_caller]
    pub fn says(&self, words: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        lines
            .find(|line| line.contains(words))
            .unwrap_or_else(|| panic!("it never said {words:?}"))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // SIGTERM, since a shell makes its background jobs ignore SIGINT. The scripts handle neither.
        kill_process_group(Pid::from_child(&self.child), Signal::TERM).ok();
        self.child.wait().unwrap();
    }
}
