//! Average linkage: the two groups that are most alike on average join, again and again, so that no chain of
//! neighbours becomes one person.

/// How alike each of some items is to each, the same in both directions.
#[derive(Clone)]
pub struct Square {
    count: usize,
    values: Vec<f32>,
}

/// What joining gave.
pub struct Linked {
    /// Each in order, and ordered by its first item.
    pub groups: Vec<Vec<usize>>,
    /// How alike the last two to be joined were.
    pub last: Option<f64>,
}

impl Square {
    /// The mean of both directions of some `values`, row by row.
    pub fn new(count: usize, mut values: Vec<f32>) -> Self {
        for (row, column) in (0..count).flat_map(|row| (0..row).map(move |column| (row, column))) {
            let mean = (values[row * count + column] + values[column * count + row]) / 2.0;
            values[row * count + column] = mean;
            values[column * count + row] = mean;
        }
        Square { count, values }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The likeness of each two items, once.
    pub fn pairs(&self) -> impl Iterator<Item = f32> {
        (0..self.count).flat_map(|row| self.values[row * self.count..][..row].iter().copied())
    }

    /// The mean likeness of the first half of the items to the second, if there are two.
    pub fn between_halves(&self) -> Option<f32> {
        let half = self.count / 2;
        let across = self.values.chunks(self.count).take(half).flat_map(|row| &row[half..]);
        (half > 0).then(|| across.sum::<f32>() / (half * (self.count - half)) as f32)
    }

    /// Joins groups for as long as any two are more alike than `threshold`. The mean likeness of two groups is first
    /// multiplied by the `gain` for their sizes.
    pub fn link(self, threshold: f64, gain: impl Fn([usize; 2]) -> f64) -> Linked {
        let Square { count, mut values } = self;
        let mut groups = Vec::from_iter((0..count).map(|item| vec![item]));
        let likeness = |values: &[f32], groups: &[Vec<usize>], a: usize, b: usize| {
            f64::from(values[a * count + b]) * gain([groups[a].len(), groups[b].len()])
        };
        let nearest = |values: &[f32], groups: &[Vec<usize>], own: usize| {
            let others = (0..count).filter(|&other| other != own && !groups[other].is_empty());
            let alike = others.map(|other| (likeness(values, groups, own, other), other));
            alike.filter(|&(likeness, _)| likeness > threshold).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        // The best pair of all is the nearest of whichever of its two groups changed last.
        let mut nearests = Vec::from_iter((0..count).map(|own| nearest(&values, &groups, own)));
        let mut last = None;
        while let Some((own, (alike, other))) =
            (0..count).filter_map(|own| Some((own, nearests[own]?))).max_by(|a, b| a.1.0.total_cmp(&b.1.0))
        {
            let [kept, gone] = [own.min(other), own.max(other)];
            let joining = std::mem::take(&mut groups[gone]);
            let share = joining.len() as f32 / (joining.len() + groups[kept].len()) as f32;
            groups[kept].extend(joining);
            for third in 0..count {
                values[kept * count + third] += share * (values[gone * count + third] - values[kept * count + third]);
                values[third * count + kept] = values[kept * count + third];
            }
            nearests[gone] = None;
            for (third, found) in nearests.iter_mut().enumerate() {
                if third == kept || found.is_some_and(|(_, other)| other == kept || other == gone) {
                    *found = nearest(&values, &groups, third);
                }
            }
            last = Some(alike);
        }
        groups.retain(|group| !group.is_empty());
        groups.iter_mut().for_each(|group| group.sort_unstable());
        Linked { groups, last }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_neighbours_is_not_one_group() {
        let places = [0.0f32, 1.0, 2.1, 3.0, 9.0];
        let square = Square::new(5, places.iter().flat_map(|a| places.map(|b| -(a - b).abs())).collect());
        assert_eq!(square.clone().link(-1.5, |_| 1.0).groups, [vec![0, 1], vec![2, 3], vec![4]]);
        let all = square.link(f64::MIN, |_| 1.0);
        assert!(all.groups.len() == 1 && (all.last.unwrap() + 7.475).abs() < 1e-5);
    }
}
