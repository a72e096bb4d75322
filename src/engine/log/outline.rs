//! Finds the heading that each row stands under: a less indented line, a banner, or a step's command.

use super::pool::{Pool, Role};
use crate::engine::signal::{Kind, layout};

const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub indent: u16,
    /// The nearest row above with less indent.
    pub parent: Option<u32>,
    /// The banner of the row's section.
    pub banner: Option<u32>,
    /// The command of the row's step.
    pub step: Option<u32>,
}

pub(super) fn of(pool: &Pool) -> Vec<Place> {
    let mut open: Vec<(u16, u32)> = Vec::new();
    let (mut banner, mut step) = (None, None);
    let mut place_of = |(index, row): (u32, &super::pool::Row)| {
        let indent = layout::indent(pool.text(row)).min(u16::MAX.into()) as u16;
        if row.role.is_grouped() {
            let depth =
                [Role::GroupTitle, Role::GroupMessage].iter().position(|role| *role == row.role).unwrap_or(2);
            open.truncate(depth);
            let parent = open.last().map(|&(_, parent)| parent);
            open.push((u16::MAX, index));
            return Place { indent: 0, parent, banner: None, step };
        }
        if row.kind == Kind::Blank {
            return Place::default();
        }
        while open.pop_if(|(outer, _)| *outer >= indent).is_some() {}
        // Tools indent these to line them up, not to put them under anything.
        let stands_alone =
            matches!(row.kind, Kind::Verdict | Kind::Failure | Kind::Progress | Kind::Step | Kind::Noise);
        let parent = open.last().map(|&(_, parent)| parent).filter(|&parent| {
            !stands_alone
                && !matches!(pool.rows[parent as usize].kind, Kind::Progress | Kind::Noise | Kind::Verdict)
        });
        if open.len() < MAX_DEPTH {
            open.push((indent, index));
        }
        if matches!(
            row.kind,
            Kind::Step
                | Kind::Heading
                | Kind::Verdict
                | Kind::Failure
                | Kind::StepFailed
                | Kind::StepPassed
                | Kind::Pass
                | Kind::Progress
                | Kind::Noise
        ) {
            banner = None;
        }
        let place = Place { indent, parent, banner, step: step.filter(|_| row.kind != Kind::Step) };
        match row.kind {
            Kind::Heading => banner = Some(index),
            Kind::Step => step = Some(index),
            Kind::StepFailed | Kind::StepPassed => step = None,
            _ => {}
        }
        place
    };
    (0..).zip(&pool.rows).map(&mut place_of).collect()
}
