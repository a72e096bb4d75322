//! Times whole processes, each with a scratch home and an empty environment.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const MIN_RUNS: usize = 5;
const MAX_RUNS: usize = 300;
const TIME_PER_ROW: Duration = Duration::from_millis(700);
const TELEMETRY_OFF: [(&str, &str); 5] = [
    ("DO_NOT_TRACK", "1"),
    ("RTK_TELEMETRY_DISABLED", "1"),
    ("HEADROOM_TELEMETRY", "off"),
    ("HEADROOM_BEACON", "off"),
    ("HEADROOM_OFFLINE", "1"),
];

#[derive(Clone, Copy)]
pub struct Figures {
    pub seconds: f64,
    pub peak_mb: f64,
}

pub struct Bench {
    pub home: TempDir,
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

impl Bench {
    pub fn command(&self, argv: &[&str]) -> Command {
        let own_folder = Path::new(env!("CARGO_BIN_EXE_headroom")).parent().unwrap();
        let program =
            if argv[0] == "headroom" { own_folder.join("headroom") } else { on_path(argv[0]).unwrap() };
        let mut command = Command::new(program);
        command.args(&argv[1..]).env_clear().envs(TELEMETRY_OFF).env("HOME", self.home.path());
        command.env("PATH", format!("{}:/usr/bin:/bin", own_folder.display()));
        command
    }

    /// The median time and the highest peak of memory. Each run saves its original anew.
    pub fn measure(&self, argv: &[&str], stdin: &Path) -> Figures {
        let (mut times, mut peak_mb, started) = (Vec::new(), 0.0_f64, Instant::now());
        while times.len() < MIN_RUNS || (times.len() < MAX_RUNS && started.elapsed() < TIME_PER_ROW) {
            if !argv.contains(&"show") {
                self.forget_originals();
            }
            let run = self.run(argv, stdin);
            times.push(run.seconds);
            peak_mb = peak_mb.max(run.peak_mb);
            if run.seconds > 5.0 {
                break;
            }
        }
        times.sort_by(f64::total_cmp);
        Figures { seconds: times[times.len() / 2], peak_mb }
    }

    fn forget_originals(&self) {
        let files = fs::read_dir(self.home.path().join(".cache/headroom/originals-v1")).into_iter().flatten();
        for path in files
            .map(|file| file.unwrap().path())
            .filter(|path| path.extension().is_some_and(|end| end == "zst"))
        {
            fs::remove_file(path).unwrap();
        }
    }

    #[expect(clippy::zombie_processes, reason = "wait4 reaps it, and gives its peak memory")]
    fn run(&self, argv: &[&str], stdin: &Path) -> Figures {
        let mut command = self.command(argv);
        command.stdin(File::open(stdin).unwrap()).stdout(Stdio::null()).stderr(Stdio::null());
        let started = Instant::now();
        let child = command.spawn().unwrap();
        let mut status = 0;
        // SAFETY: an all-zero `rusage` is valid, and both pointers outlive the call.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child.id() as libc::pid_t, &raw mut status, 0, &raw mut usage);
            usage
        };
        assert_eq!(status, 0, "{argv:?} failed");
        let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
        Figures {
            seconds: started.elapsed().as_secs_f64(),
            peak_mb: usage.ru_maxrss as f64 * bytes_per_unit / 1e6,
        }
    }
}
