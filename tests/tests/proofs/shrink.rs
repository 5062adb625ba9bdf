//! Makes a random pack smaller, for as long as it keeps showing a fault.

use crate::arbitrary::Sample;

/// The text with one cell or one record less, in each way. A counter stays, since the sample describes it.
fn cuts(text: &str, kept_lines: usize) -> Vec<String> {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let mut cuts = Vec::new();
    for (at, line) in lines.iter().enumerate().skip(kept_lines) {
        let is_record = !line.starts_with(' ');
        let cells = lines[at + 1..].iter().take_while(|it| is_record && it.starts_with(' ')).count();
        // The inputs were chosen for the kinds and the mortals as they are.
        if !line.starts_with("counter") && !line.contains("  is: ") && !line.contains("  mortal") {
            cuts.push(lines[..at].concat() + &lines[at + 1 + cells..].concat());
        }
    }
    cuts
}

fn smaller(sample: &Sample) -> Vec<Sample> {
    let with = |change: &dyn Fn(&mut Sample)| {
        let mut smaller = sample.clone();
        change(&mut smaller);
        smaller
    };
    let quests = 0..sample.quests.len();
    let mut all = Vec::from_iter(quests.clone().map(|at| with(&|it| _ = it.quests.remove(at))));
    all.extend(cuts(&sample.world, 0).iter().map(|cut| with(&|it| it.world = cut.clone())));
    for at in quests {
        all.extend(cuts(&sample.quests[at], 1).iter().map(|cut| with(&|it| it.quests[at] = cut.clone())));
    }
    all
}

pub fn shrink(mut sample: Sample, is_faulty: impl Fn(&Sample) -> bool) -> Sample {
    while let Some(next) = smaller(&sample).into_iter().find(&is_faulty) {
        sample = next;
    }
    sample
}
