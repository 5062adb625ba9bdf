//! Which step of a quest leads to which.

use std::collections::HashSet;

use oqf_build::model::{Expr, Pack, Path, Quest, Step};
use oqf_build::prove::QuestProof;

use super::mermaid::{Chart, Shape};

pub fn chart(pack: &Pack, quest: &Quest, proof: &QuestProof) -> Chart {
    let ids: Vec<_> = quest.steps.iter().map(|step| step.id.as_str()).collect();
    let mut chart = Chart::new(&ids);
    for step in &quest.steps {
        let shape = match step.outcome {
            Some(_) => Shape::Ending,
            None => Shape::Box,
        };
        chart.node(&step.id, pack.words(&step.title), shape);
    }
    let known: HashSet<_> = ids.into_iter().collect();
    let mut drawn = HashSet::new();
    for step in &quest.steps {
        for source in sources(step) {
            if known.contains(source) && drawn.insert((source, step.id.as_str())) {
                chart.edge(source, "-->", "", &step.id);
            }
        }
    }
    for step in quest.steps.iter().filter(|step| step.optional) {
        chart.dashed(&step.id);
    }
    let dead = proof
        .steps
        .iter()
        .filter(|step| step.unlocks == Some(false));
    chart.unreachable(dead.map(|step| step.id.as_str()));
    chart
}

fn sources(step: &Step) -> Vec<&str> {
    let mut sources = Vec::new();
    for (cell, condition) in step.conditions() {
        let Some(condition) = condition else { continue };
        condition.walk(&mut |node| {
            let Expr::Var(path) = &node.value else { return };
            match Path::parse(path) {
                Ok(Path::Count(id)) if id == step.id.value && cell != "unlock" => {}
                Ok(
                    Path::Count(id)
                    | Path::Step {
                        quest: None,
                        step: id,
                    },
                ) => sources.push(id),
                _ => {}
            }
        });
    }
    sources
}
