//! Resolves settings: flags win over `HEADROOM_*` variables, which win over the config file.
//! Keep and drop rules from all three add up.

mod file;
mod flags;
mod values;

use std::env;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use toml::Spanned;

pub use self::file::Agents;
use self::file::ConfigFile;
pub use self::flags::Flags;
pub use self::values::{Limit, Mode};
use self::values::{Seconds, Switch};
use super::failure::{Usage, note};
use super::ledger::{Ledger, Record};
use super::store::{Id, Limits};
use crate::{Focus, Options, Patterns};

const DEFAULT_IDLE: Duration = Duration::from_secs(2);

/// Everything that a run can be told. Cheap to clone, for a caller that varies `options`.
/// The default is that of the library: it stores nothing, records nothing and never stalls.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub options: Options,
    /// The silence that counts as a stall, if any does.
    pub idle: Option<Duration>,
    pub mode: Mode,
    /// Whether originals are saved.
    pub stores: bool,
    pub store_limits: Limits,
    /// Whether runs are counted in the ledger.
    pub records: bool,
    /// The agent session that runs are counted under.
    pub session: Option<String>,
    pub agents: Agents,
    pub series: Option<Series>,
}

/// The runs of one command in one folder, of which the store remembers the last.
#[derive(Clone, Copy, Debug)]
pub struct Series {
    pub key: Id,
    /// Even one of which nothing was left out.
    pub saves_every_run: bool,
}

impl Settings {
    /// Reads the environment and the config file. Touches neither store nor ledger.
    pub fn load(flags: &Flags) -> Result<Self, Usage> {
        let file = ConfigFile::load()?;
        let keys = &file.keys;
        let default_idle = if is_set("CI") { Duration::ZERO } else { DEFAULT_IDLE };
        let idle = flags.idle.or(variable::<Seconds>("HEADROOM_IDLE")?).or(keys.idle);
        let mode = variable("HEADROOM_MODE")?.or(keys.mode).unwrap_or_default();
        let is_on = |name, key: Option<Switch>| Ok(variable(name)?.or(key) != Some(Switch(false)));
        let mut store_limits = Limits::default();
        if let Some(megabytes) = limit("HEADROOM_STORE_MAX_MB", keys.store.max_mb)? {
            store_limits.max_bytes = (megabytes as u64).saturating_mul(1_000_000);
        }
        if let Some(hours) = limit("HEADROOM_STORE_MAX_HOURS", keys.store.max_hours)? {
            store_limits.max_age = Duration::from_secs((hours as u64).saturating_mul(3600));
        }
        Ok(Self {
            options: options(flags, &file)?,
            idle: Some(idle.map_or(default_idle, |seconds| seconds.0)).filter(|idle| !idle.is_zero()),
            mode: if flags.quiet && mode == Mode::Normal { Mode::Quiet } else { mode },
            stores: is_on("HEADROOM_STORE", keys.store.enabled)? && !flags.no_store,
            store_limits,
            records: is_on("HEADROOM_LEDGER", keys.ledger)?,
            session: variable("HEADROOM_SESSION")?,
            agents: file.keys.agents,
            series: None,
        })
    }

    /// Adds `record` to the ledger, unless that is turned off.
    pub fn record(&self, record: &Record) -> Result<()> {
        if !self.records {
            return Ok(());
        }
        Ledger::new().and_then(|ledger| ledger.append(record)).context("this run is not counted in the stats")
    }

    /// Reports trouble that the run survived, if there was any.
    pub fn warn(&self, trouble: Option<&anyhow::Error>) {
        if let Some(trouble) = trouble.filter(|_| self.mode != Mode::Silent) {
            note(format_args!("warning: {trouble:#}"));
        }
    }
}

/// Whether `HEADROOM_DISABLE` asks for a pass-through. Ask before loading settings, so that it
/// also gets past a broken config file.
pub fn is_disabled() -> bool {
    is_set("HEADROOM_DISABLE")
}

fn is_set(name: &str) -> bool {
    !matches!(variable(name), Ok(None | Some(Switch(false))))
}

fn options(flags: &Flags, file: &ConfigFile) -> Result<Options, Usage> {
    let (keys, defaults) = (&file.keys, Options::default());
    // A standing limit would stop the streaming that these flags ask for.
    let streams = flags.follow || flags.strip_progress || flags.dedupe;
    let hard_limit = |flag: Option<Limit>, name, key| {
        Ok(flag.map(|limit| limit.0).or(limit(name, key)?.filter(|_| !streams)))
    };
    let mut options = Options {
        format: flags.format.flatten(),
        strip_progress: flags.strip_progress,
        dedupe: flags.dedupe,
        follow: flags.follow,
        max_lines: hard_limit(flags.summarize, "HEADROOM_MAX_LINES", keys.max_lines)?,
        max_tokens: hard_limit(flags.max_tokens, "HEADROOM_MAX_TOKENS", keys.max_tokens)?,
        log_tokens: limit("HEADROOM_LOG_TOKENS", keys.log_tokens)?.unwrap_or(defaults.log_tokens),
        content_tokens: limit("HEADROOM_CONTENT_TOKENS", keys.content_tokens)?
            .unwrap_or(defaults.content_tokens),
        focus: flags.focus.as_deref().map(Focus::new).unwrap_or_default(),
        explain: flags.explain,
        keep: patterns(("--keep", &flags.keep), "HEADROOM_KEEP", (file, &keys.keep))?,
        drop: patterns(("--drop", &flags.drop), "HEADROOM_DROP", (file, &keys.drop))?,
        ..defaults
    };
    if let Some(bytes) = flags.threshold.or(variable("HEADROOM_THRESHOLD")?).or(keys.threshold) {
        options.threshold_bytes = bytes;
    }
    Ok(options)
}

fn patterns(
    (flag, typed): (&str, &[String]),
    name: &str,
    (file, listed): (&ConfigFile, &[Spanned<String>]),
) -> Result<Patterns, Usage> {
    let exported = variable::<String>(name)?;
    let (places, rules): (Vec<String>, Vec<&String>) = (typed.iter().map(|rule| (flag.to_owned(), rule)))
        .chain(exported.iter().map(|rule| (name.to_owned(), rule)))
        .chain(listed.iter().map(|rule| (file.place(rule.span().start), rule.get_ref())))
        .unzip();
    Patterns::new(&rules).map_err(|error| {
        let culprit = rules.iter().position(|rule| Patterns::new(&[rule]).is_err());
        let place = culprit.map_or(flag, |index| &places[index]);
        Usage(format!("{place}: {error}\nTo match one of ()[]{{}}.*+?|^$ itself, put a backslash before it."))
    })
}

fn limit(name: &str, key: Option<Limit>) -> Result<Option<usize>, Usage> {
    Ok(variable(name)?.or(key).map(|limit| limit.0))
}

/// The value of an environment variable. An empty one counts as unset.
fn variable<T: FromStr<Err: Display>>(name: &str) -> Result<Option<T>, Usage> {
    let Some(value) = env::var_os(name).filter(|value| !value.is_empty()) else { return Ok(None) };
    let text = value.to_string_lossy();
    text.parse().map(Some).map_err(|error| Usage(format!("{name}={text}: {error}; correct or unset it")))
}
