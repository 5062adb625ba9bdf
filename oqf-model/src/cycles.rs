//! The strongly connected components of a graph, by Tarjan's method without recursion.

const UNSEEN: u32 = u32::MAX;

/// The components of the graph that hold a cycle, each in order.
pub fn find(nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Vec<Vec<u32>> {
    // Most quests only read earlier steps.
    if edges.clone().all(|(from, to)| from < to) {
        return Vec::new();
    }
    let mut targets = vec![Vec::new(); nodes];
    for (from, to) in edges {
        targets[from as usize].push(to as usize);
    }
    let (mut number, mut lowest) = (vec![UNSEEN; nodes], vec![0; nodes]);
    let mut placed = vec![false; nodes];
    let (mut pending, mut cycles, mut count) = (Vec::new(), Vec::new(), 0);
    // The path from the root: each node, and how many of its targets have been tried.
    let mut path = Vec::new();
    for root in 0..nodes {
        if number[root] == UNSEEN {
            path.push((root, 0));
        }
        while let Some((node, tried)) = path.pop() {
            if tried == 0 {
                (number[node], lowest[node]) = (count, count);
                count += 1;
                pending.push(node as u32);
            } else if !placed[targets[node][tried - 1]] {
                lowest[node] = lowest[node].min(lowest[targets[node][tried - 1]]);
            }
            if let Some(&target) = targets[node].get(tried) {
                path.push((node, tried + 1));
                if number[target] == UNSEEN {
                    path.push((target, 0));
                }
            } else if lowest[node] == number[node] {
                let first = pending.iter().rposition(|&other| other as usize == node);
                let mut members = pending.split_off(first.unwrap_or(0));
                for &member in &members {
                    placed[member as usize] = true;
                }
                if members.len() > 1 || targets[node].contains(&node) {
                    members.sort_unstable();
                    cycles.push(members);
                }
            }
        }
    }
    cycles
}
