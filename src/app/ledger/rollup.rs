//! Sums older records until at most [`MAX_RECORDS`] are left. Detail goes; totals never change.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::record::Record;

const MAX_RECORDS: usize = 3_000;

/// The user's days.
pub struct Calendar(TimeZone);

impl Calendar {
    pub fn local() -> Self {
        Self(TimeZone::system())
    }

    pub fn day(&self, unix_seconds: i64) -> Date {
        self.0.to_datetime(Timestamp::from_second(unix_seconds).unwrap_or_default()).date()
    }
}

/// What must be equal for two records to be summed, from the finest to the coarsest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grain {
    QuarterHour,
    Day,
    DayWithoutSession,
    DayWithoutLabels,
    Interface,
}

pub fn roll_up(mut records: Vec<Record<'_>>) -> Vec<Record<'_>> {
    use Grain::*;
    let calendar = Calendar::local();
    for grain in [QuarterHour, Day, DayWithoutSession, DayWithoutLabels, Interface] {
        if records.len() <= MAX_RECORDS {
            break;
        }
        records.sort_by_key(|record| record.time);
        let newest = records.split_off(records.len() - MAX_RECORDS / 2);
        records = sum(records, grain, &calendar);
        records.extend(newest);
    }
    records
}

fn sum<'a>(records: Vec<Record<'a>>, grain: Grain, calendar: &Calendar) -> Vec<Record<'a>> {
    let mut sums = BTreeMap::new();
    for mut record in records {
        if grain >= Grain::DayWithoutSession {
            record.session = "".into();
        }
        if grain >= Grain::DayWithoutLabels {
            (record.command, record.kind, record.strategy) = Default::default();
        }
        let quarter_hour = (grain == Grain::QuarterHour).then_some(record.time / 900);
        let day = (grain < Grain::Interface).then(|| calendar.day(record.time));
        let labels = [&record.command, &record.session, &record.kind, &record.strategy].map(Clone::clone);
        sums.entry((day, quarter_hour, record.interface, labels))
            .and_modify(|sum: &mut Record| sum.absorb(&record))
            .or_insert(record);
    }
    sums.into_values().collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::app::ledger::Interface;

    #[test]
    fn records_that_share_nothing_still_fit_with_their_totals() {
        let run = |index: i64| Record {
            time: index * 86_400,
            command: format!("tool{index}").into(),
            tokens_before: 7,
            ..Record::new(Interface::Run, Some("session"), Duration::from_micros(3))
        };
        let rolled = roll_up((0..10_000).map(run).collect());
        assert!(rolled.len() <= MAX_RECORDS);
        assert_eq!(rolled.last(), Some(&run(9_999)));
        let total = |count: fn(&Record) -> u64| rolled.iter().map(count).sum::<u64>();
        assert_eq!(
            [total(|r| r.runs), total(|r| r.tokens_before), total(|r| r.micros)],
            [10_000, 70_000, 30_000]
        );
    }
}
