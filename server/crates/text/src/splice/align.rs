//! Finds where two lists of tokens differ, in a time that grows only with their length.
//!
//! A library's diff takes the square of the number of changes, or gives up at a deadline and calls
//! all the rest changed. Neither will do for an edit whose result must keep people's places.

use std::{collections::HashMap, ops::Range};

use super::words::has_word;

/// How often the stretches between matches are searched again for matches of their own.
const DEPTH: usize = 6;
/// Edits that are tried out before the most promising way is taken.
const FORESIGHT: usize = 48;

/// Tokens of the old list, and those that stand in their place in the new one.
pub type Gap = (Range<usize>, Range<usize>);

/// What is left once equal ends are matched, and the words that occur once on each side.
pub fn between_landmarks(old: &[&str], new: &[&str]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    narrow(old, new, (0..old.len(), 0..new.len()), DEPTH, &mut gaps);
    gaps
}

/// As [`between_landmarks`], with tokens that repeat matched too.
pub fn closely(old: &[&str], new: &[&str]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for (mut olds, mut news) in between_landmarks(old, new) {
        while !olds.is_empty() && !news.is_empty() {
            let mut from = (olds.start, news.start);
            for step in furthest_way(&old[olds.clone()], &new[news.clone()]) {
                let to = (olds.start + step.old, news.start + step.new);
                gaps.push((from.0..to.0 - step.same, from.1..to.1 - step.same));
                from = to;
            }
            (olds.start, news.start) = from;
        }
        gaps.push((olds, news));
    }
    gaps.retain(|(olds, news)| !olds.is_empty() || !news.is_empty());
    gaps
}

fn narrow(old: &[&str], new: &[&str], gap: Gap, depth: usize, gaps: &mut Vec<Gap>) {
    let (mut olds, mut news) = gap;
    let head = shared(&old[olds.clone()], &new[news.clone()]);
    (olds.start, news.start) = (olds.start + head, news.start + head);
    while !olds.is_empty() && !news.is_empty() && old[olds.end - 1] == new[news.end - 1] {
        (olds.end, news.end) = (olds.end - 1, news.end - 1);
    }
    if olds.is_empty() && news.is_empty() {
        return;
    }
    let is_plain = depth == 0 || olds.len() * news.len() <= 1;
    let found = if is_plain { vec![] } else { landmarks(&old[olds.clone()], &new[news.clone()]) };
    if found.is_empty() {
        return gaps.push((olds, news));
    }
    let mut from = (olds.start, news.start);
    for (in_old, in_new) in found {
        let to = (olds.start + in_old, news.start + in_new);
        narrow(old, new, (from.0..to.0, from.1..to.1), depth - 1, gaps);
        from = (to.0 + 1, to.1 + 1);
    }
    narrow(old, new, (from.0..olds.end, from.1..news.end), depth - 1, gaps);
}

/// The places of the most tokens that occur once in each list, in the same order in both.
fn landmarks(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    // How often each occurs in each list, and where it last did.
    let mut seen: HashMap<&str, [(usize, usize); 2]> = HashMap::new();
    for (side, tokens) in [old, new].into_iter().enumerate() {
        for (at, &token) in tokens.iter().enumerate().filter(|(_, token)| has_word(token)) {
            let (count, place) = &mut seen.entry(token).or_default()[side];
            (*count, *place) = (*count + 1, at);
        }
    }
    let once = seen.into_values().filter(|[old, new]| old.0 == 1 && new.0 == 1);
    let mut pairs = Vec::from_iter(once.map(|[old, new]| (old.1, new.1)));
    pairs.sort_unstable();

    // For each length, the pair that ends a rising chain of that length earliest.
    let mut ends: Vec<usize> = Vec::new();
    let mut links = Vec::new();
    for (index, &(_, in_new)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < in_new);
        links.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let chain = std::iter::successors(ends.last().copied(), |&index| links[index]);
    let mut chain = Vec::from_iter(chain.map(|index| pairs[index]));
    chain.reverse();
    chain
}

/// Where a way stands after one more edit and the `same` tokens that follow it.
#[derive(Clone, Copy)]
struct Step {
    old: usize,
    new: usize,
    same: usize,
    previous: Option<usize>,
}

/// The way that gets furthest into both lists with a few edits. A replacement counts as one edit,
/// so that a text which repeats itself is changed in place and not shifted along.
fn furthest_way(old: &[&str], new: &[&str]) -> Vec<Step> {
    let step = |in_old: usize, in_new: usize, previous| {
        let same = shared(&old[in_old..], &new[in_new..]);
        Step { old: in_old + same, new: in_new + same, same, previous }
    };
    let mut steps = vec![step(0, 0, None)];
    let mut best = 0;
    // The furthest step on each diagonal, from the most insertions to the most deletions.
    let mut front = vec![Some(0)];
    for _ in 0..FORESIGHT {
        if steps[best].old + steps[best].new == old.len() + new.len() {
            break;
        }
        let mut next = Vec::new();
        for diagonal in 0..front.len() + 2 {
            let mut found: Option<(usize, usize, usize)> = None;
            for (back, more_old, more_new) in [(1, 1, 1), (2, 1, 0), (0, 0, 1)] {
                let from = diagonal.checked_sub(back).and_then(|from| *front.get(from)?);
                let Some(from): Option<usize> = from else { continue };
                let (in_old, in_new) = (steps[from].old + more_old, steps[from].new + more_new);
                let fits = in_old <= old.len() && in_new <= new.len();
                if fits && found.is_none_or(|(furthest, ..)| in_old > furthest) {
                    found = Some((in_old, in_new, from));
                }
            }
            next.push(found.map(|(in_old, in_new, from)| {
                let taken = step(in_old, in_new, Some(from));
                if taken.old + taken.new > steps[best].old + steps[best].new {
                    best = steps.len();
                }
                steps.push(taken);
                steps.len() - 1
            }));
        }
        front = next;
    }
    let way = std::iter::successors(Some(steps[best]), |step| Some(steps[step.previous?]));
    let mut way = Vec::from_iter(way);
    way.reverse();
    way
}

fn shared(old: &[&str], new: &[&str]) -> usize {
    old.iter().zip(new).take_while(|(old, new)| old == new).count()
}
