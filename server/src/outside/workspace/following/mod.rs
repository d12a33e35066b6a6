//! Works out what has become of a plan's citations between two commits.

mod lines;

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use planroom_base::{
    error::{Error, Result},
    task::aside,
};
use planroom_protocol::{Code, limits};

use self::lines::{TELLING_CHARS, Trace, weight};
use super::{
    Workspace,
    citation::{self, Citation},
    path::TreePath,
    reading::Search,
};

/// Searches of the whole repository in one refresh, for code that has left its file.
const SEARCHES: usize = limits::CITED_FILES;
/// A line that more files have than this says nothing of where the code went.
const CANDIDATES: usize = 3;
const SEARCHED_CHARS: usize = 200;

/// What has become of one citation.
pub struct Fate {
    /// How it is written from now on.
    pub label: String,
    pub old: Excerpt,
    /// Unset if its lines have gone.
    pub new: Option<Excerpt>,
    pub has_changed: bool,
}

pub struct Excerpt {
    pub line: i32,
    pub text: String,
}

#[derive(Default)]
pub struct Fates {
    /// By the label that each had. One that was wrong already is not here.
    pub of: BTreeMap<String, Fate>,
    /// Citations whose files could not be compared.
    pub missed: usize,
}

struct Follower<'a> {
    old: &'a Workspace,
    new: &'a Workspace,
    searches: usize,
}

/// A file at the new commit.
#[derive(Clone)]
struct Version {
    path: String,
    text: Arc<str>,
}

/// Every citation in `plan` is taken to be true at the commit of `old`.
pub async fn follow(old: &Workspace, new: &Workspace, plan: String) -> Result<Fates> {
    let mut citations = aside(move || citation::in_plan(&plan)).await?;
    citations.retain(|citation| !citation.is_pinned);
    let (files, missed) = citation::by_file(&citations);
    let mut fates = Fates { missed, ..Fates::default() };
    let (mut follower, mut is_reachable) = (Follower { old, new, searches: 0 }, true);
    for (path, cited) in files {
        if !is_reachable {
            fates.missed += cited.len();
            continue;
        }
        match follower.file(path, &cited).await {
            Ok(found) => fates.of.extend(found),
            Err(Error::Refused(refusal)) if refusal.code == Code::NotFound => {}
            Err(Error::Refused(refusal)) => {
                fates.missed += cited.len();
                is_reachable = refusal.code != Code::Upstream;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(fates)
}

impl Follower<'_> {
    async fn file(&mut self, path: &str, cited: &[&Citation]) -> Result<Vec<(String, Fate)>> {
        let (resolved, old) = self.old.cited(path).await?;
        let (old, mut fates) = (Arc::<str>::from(old), Vec::new());
        let length = old.lines().count();
        let cited = Vec::from_iter(cited.iter().copied().filter(|it| it.last <= length));
        let places = Vec::from_iter(cited.iter().map(|it| it.first - 1..it.last));
        let version = match text_if_any(self.new, &resolved).await? {
            Some(text) => Some(Version { path: path.to_owned(), text: text.into() }),
            None => self.newly_holding(telling_line(&old)).await?,
        };
        let traces = trace(&old, version.as_ref(), places.clone()).await?;
        for ((citation, place), mut found) in cited.into_iter().zip(places).zip(traces) {
            let (before, mut version) = (excerpt(&old, &place), version.clone());
            // Other code may have taken the place of what went to another file.
            let needle = telling_line(&before.text);
            let has_left = version.as_ref().is_none_or(|it| !it.text.contains(needle));
            if (found == Trace::Gone || has_left)
                && let Some(other) = self.newly_holding(needle).await?
                && let Some(same @ Trace::Same(_)) =
                    trace(&old, Some(&other), vec![place.clone()]).await?.pop()
            {
                (found, version) = (same, Some(other));
            }
            let has_changed = !matches!(found, Trace::Same(_));
            let (label, new) = match (found, version) {
                (Trace::Same(now) | Trace::Changed(now), Some(Version { path, text })) => {
                    let has_stayed = now == place && path == citation.path;
                    let label = if has_stayed {
                        citation.label.clone()
                    } else {
                        spell(citation, &path, &now)
                    };
                    (label, Some(excerpt(&text, &now)))
                }
                _ => {
                    let commit = self.old.binding.commit_id.as_deref().unwrap_or_default();
                    (format!("{}@{commit:.10}", citation.label), None)
                }
            };
            fates.push((citation.label.clone(), Fate { label, old: before, new, has_changed }));
        }
        Ok(fates)
    }

    /// The one file that has gained this line.
    async fn newly_holding(&mut self, line: &str) -> Result<Option<Version>> {
        if weight(line) < TELLING_CHARS || self.searches >= SEARCHES {
            return Ok(None);
        }
        self.searches += 1;
        let (pattern, under) = (literally(line), TreePath::root());
        let search = Search { pattern: &pattern, ignore_case: false, under: &under };
        let found = self.new.matching_files(&search).await?.items;
        if found.len() > CANDIDATES {
            return Ok(None);
        }
        let before = self.old.matching_files(&search).await?.items;
        let mut gained = found.into_iter().filter(|path| !before.contains(path));
        let (Some(path), None) = (gained.next(), gained.next()) else { return Ok(None) };
        // The plan could not name a file with a space in its path.
        let named = citation::in_plan(&format!("{path}:1"));
        if named.first().is_none_or(|it| it.path != path) {
            return Ok(None);
        }
        let text = text_if_any(self.new, &self.new.path(&path)?).await?;
        Ok(text.map(|text| Version { path, text: text.into() }))
    }
}

fn telling_line(code: &str) -> &str {
    let lines = code.lines().map(str::trim).filter(|line| line.len() <= SEARCHED_CHARS);
    lines.max_by_key(|line| weight(line)).unwrap_or_default()
}

async fn text_if_any(workspace: &Workspace, path: &TreePath) -> Result<Option<String>> {
    match workspace.text(path).await {
        Err(Error::Refused(refusal)) if refusal.code == Code::NotFound => Ok(None),
        other => other.map(Some),
    }
}

async fn trace(
    old: &Arc<str>,
    new: Option<&Version>,
    places: Vec<Range<usize>>,
) -> Result<Vec<Trace>> {
    let (old, new) = (old.clone(), new.map(|it| it.text.clone()).unwrap_or_default());
    aside(move || lines::trace(&old, &new, &places)).await
}

/// As a POSIX extended regular expression.
fn literally(line: &str) -> String {
    let escape = |it: char| r"\.[(){*+?^$|".contains(it).then_some('\\').into_iter().chain([it]);
    line.chars().flat_map(escape).collect()
}

fn spell(citation: &Citation, path: &str, lines: &Range<usize>) -> String {
    match lines.len() {
        1 => format!("{path}:{}{}", lines.end, citation.column),
        _ => format!("{path}:{}-{}", lines.start + 1, lines.end),
    }
}

fn excerpt(text: &str, lines: &Range<usize>) -> Excerpt {
    let mut text = Vec::from_iter(text.lines().skip(lines.start).take(lines.len())).join("\n");
    text.truncate(text.floor_char_boundary(limits::CITED_BYTES));
    Excerpt { line: lines.start as i32 + 1, text: text.replace('\0', "\u{fffd}") }
}

impl Fates {
    /// `plan` with each citation as it is written from now on.
    pub fn applied_to(&self, plan: &str) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for Citation { label, range, .. } in citation::in_plan(plan) {
            if let Some(fate) = self.of.get(&label) {
                text.extend([&plan[done..range.start], fate.label.as_str()]);
                done = range.end;
            }
        }
        text + &plan[done..]
    }
}
