//! The Viterbi path through each frame's candidates: the most strength, less the cost of each move.

/// The index and value of the first largest.
fn largest(values: impl Iterator<Item = f32>) -> (usize, f32) {
    values.enumerate().fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
}

/// One candidate from each frame, each of which has 1 to 256.
pub fn best<T: Copy>(frames: &[Vec<T>], strength: impl Fn(&T) -> f32, cost: impl Fn(&T, &T) -> f32) -> Vec<T> {
    let Some(first) = frames.first() else { return Vec::new() };
    let mut totals: Vec<f32> = first.iter().map(&strength).collect();
    let mut next = Vec::new();
    let mut links = Vec::new();
    for pair in frames.windows(2) {
        // Totals are kept near zero, where single precision is fine enough.
        let offset = totals[0];
        for to in &pair[1] {
            let (from, total) = largest(pair[0].iter().zip(&totals).map(|(from, total)| total - cost(from, to)));
            links.push(from as u8);
            next.push(total + strength(to) - offset);
        }
        std::mem::swap(&mut totals, &mut next);
        next.clear();
    }
    let mut index = largest(totals.into_iter()).0;
    let mut path = Vec::with_capacity(frames.len());
    for frame in frames[1..].iter().rev() {
        path.push(frame[index]);
        let start = links.len() - frame.len();
        index = links[start + index].into();
        links.truncate(start);
    }
    path.push(first[index]);
    path.reverse();
    path
}
