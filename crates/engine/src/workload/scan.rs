//! The loops that read samples, four at a time. A slice is at most an hour, so 3,600 cells.

use wide::u32x4;

/// The cells above a threshold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Above {
    pub count: u32,
    /// The sum of their loads.
    pub total: u64,
    /// The highest cell of all, above the threshold or not.
    pub highest: u32,
}

/// Counts and adds up the loads above `threshold`, a cell. With a gap as the threshold, that is all of them.
pub fn above(cells: &[u32], threshold: u32) -> Above {
    let (quads, rest) = cells.as_chunks::<4>();
    let (limit, one) = (u32x4::splat(threshold), u32x4::splat(1));
    let [mut highest, mut count, mut wrapped, mut upper] = [u32x4::splat(0); 4];
    for &quad in quads {
        let quad = u32x4::from(quad);
        let excess = quad.max(limit) - limit;
        highest = highest.max(quad);
        count += excess.min(one);
        wrapped += excess;
        upper += excess >> 16;
    }
    // The upper halves cannot overflow, and the wrapped sum gives back the lower halves.
    let lower = wrapped - (upper << 16);
    let sum = |lanes: u32x4| lanes.to_array().into_iter().map(u64::from).sum::<u64>();
    let (mut count, mut excess) = (sum(count) as u32, (sum(upper) << 16) + sum(lower));
    let mut highest = highest.to_array().into_iter().fold(0, u32::max);
    for &cell in rest {
        highest = highest.max(cell);
        count += u32::from(cell > threshold);
        excess += u64::from(cell.saturating_sub(threshold));
    }
    Above { count, total: excess + u64::from(count) * u64::from(threshold) - u64::from(count), highest }
}

/// The index of the first value above `threshold`.
pub fn first_above(values: &[u32], threshold: u32) -> Option<usize> {
    let (limit, quads) = (u32x4::splat(threshold), values.as_chunks::<4>().0);
    let mut at = 0;
    while at < quads.len() && u32x4::from(quads[at]).max(limit) == limit {
        at += 1;
    }
    (at * 4..values.len()).find(|&at| values[at] > threshold)
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn four_at_a_time_agrees_with_one_at_a_time() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let top = [3, 100_000, 4_000_000_001][random.usize(..3)];
            let cells: Vec<u32> = (0..random.usize(..=3_600)).map(|_| random.u32(..=top)).collect();
            let threshold = random.u32(..=top) * random.u32(..2);
            let over = || cells.iter().filter(|&&cell| cell > threshold);
            let expected = Above {
                count: over().count() as u32,
                total: over().map(|&cell| u64::from(cell) - 1).sum(),
                highest: cells.iter().copied().max().unwrap_or(0),
            };
            assert_eq!(above(&cells, threshold), expected);
            for threshold in [threshold, expected.highest.saturating_sub(1), expected.highest] {
                assert_eq!(first_above(&cells, threshold), cells.iter().position(|&cell| cell > threshold));
            }
        }
    }
}
