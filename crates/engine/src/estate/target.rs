//! The safest changes that reach a saving.

use core::cmp::Reverse;

use super::advised::{Advised, Move, Picks};
use super::counting::Counted;
use super::{Failover, Members, Undo};
use crate::prelude::*;

/// Headroom above each of these counts as a step safer.
const HEADROOM_STEPS: [f64; 3] = [0.1, 0.5, 1.0];

/// The least risky first: the way back, then a failover, the other risks, and the headroom.
type Danger = (Undo, bool, usize, Reverse<usize>);

/// Those of the `allowed` changes that save `goal` with the riskiest of them as safe as can be, and none to spare.
///
/// Cures for throttling stay, and the rest must pay for them too. If the goal is out of reach, all stay.
pub fn safest(members: &Members, advised: &[Rc<Advised>], allowed: Counted, goal: Money) -> Counted {
    let saving = |&(at, one): &(usize, &Move)| advised[at].saving_of(one, &allowed.savings[at]);
    let mut moves: Vec<(usize, &Move)> = Vec::new();
    for (at, own) in advised.iter().enumerate() {
        moves.extend(
            own.moves.iter().filter(|one| own.is_picked(one, &allowed.picks[at])).map(|one| (at, one)),
        );
    }
    moves.sort_by_cached_key(|it| (!it.1.is_cure, danger(&advised[it.0], it.1), -saving(it)));
    let cures = moves.iter().filter(|(_, one)| one.is_cure).count();

    // Savings shift a little with what else is made, so a set that falls short is chosen again for more.
    let mut aim = goal;
    while aim <= allowed.saving() {
        let (mut sum, mut count) = (Money::ZERO, 0);
        while count < moves.len() && (count < cures || sum < aim) {
            (sum, count) = (sum + saving(&moves[count]), count + 1);
        }
        let mut picks: Vec<Picks> = allowed.picks.clone();
        moves.iter().for_each(|&(at, one)| advised[at].pick(one, &mut picks[at], false));
        for (place, &(at, one)) in moves[..count].iter().enumerate().rev() {
            if place >= cures && sum - saving(&(at, one)) >= aim {
                sum = sum - saving(&(at, one));
            } else {
                advised[at].pick(one, &mut picks[at], true);
                picks[at].switch |= one.needs_switch;
            }
        }
        let counted = Counted::of(members, advised, picks);
        if counted.saving() >= goal {
            return counted;
        }
        aim = sum.max(aim + aim - goal) + (goal - counted.saving());
    }
    allowed
}

fn danger(advised: &Advised, one: &Move) -> Danger {
    let of_choice = |at: usize| {
        let (safety, row) = (advised.safety[at], &advised.comparison.rows[at]);
        let headroom = safety.headroom.unwrap_or(if row.unused { f64::INFINITY } else { 0.0 });
        let steps = HEADROOM_STEPS.iter().filter(|&&step| headroom >= step).count();
        (
            safety.undo,
            matches!(safety.failover, Failover::Throttled | Failover::Unknown),
            row.risks.len(),
            Reverse(steps),
        )
    };
    // The switch takes no capacity away.
    one.choices.clone().map(of_choice).max().unwrap_or((Undo::Yes, false, 0, Reverse(usize::MAX)))
}
