//! The order of modules in an image.

/// Lists every module once, each after the modules that it needs, as far as cycles allow.
///
/// The order is depth-first post-order over `needs`: from `entry`, then from what listed modules
/// `may_need` later, then from whatever is left, by number.
pub fn dependency_order(entry: Option<u32>, needs: &[Vec<u32>], may_need: &[Vec<u32>]) -> Vec<u32> {
    let mut order = Vec::with_capacity(needs.len());
    let mut seen = vec![false; needs.len()];
    let mut followed = 0;
    for root in entry.into_iter().chain(0..needs.len() as u32) {
        post_order(root, needs, &mut seen, &mut order);
        while let Some(&module) = order.get(followed) {
            for &later in &may_need[module as usize] {
                post_order(later, needs, &mut seen, &mut order);
            }
            followed += 1;
        }
    }
    order
}

/// Appends the modules that `root` reaches and that are not `seen` yet.
pub(crate) fn post_order(root: u32, needs: &[Vec<u32>], seen: &mut [bool], order: &mut Vec<u32>) {
    let mut enter = |module: u32| {
        let first_time = !std::mem::replace(&mut seen[module as usize], true);
        first_time.then(|| (module, needs[module as usize].iter()))
    };
    let mut path = Vec::from_iter(enter(root));
    while let Some((module, remaining)) = path.last_mut() {
        match remaining.next() {
            Some(&next) => path.extend(enter(next)),
            None => {
                order.push(*module);
                path.pop();
            }
        }
    }
}
