//! Lists that are too long to hold in memory.

use std::fmt;
use std::sync::Arc;

/// A list whose items are made one at a time, as they are written.
#[derive(Clone)]
pub(crate) struct Lazy<T> {
    len: usize,
    item: Arc<dyn Fn(usize) -> T + Send + Sync>,
}

impl<T> Lazy<T> {
    pub fn new(len: usize, item: impl Fn(usize) -> T + Send + Sync + 'static) -> Self {
        Self {
            len,
            item: Arc::new(item),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        (0..self.len).map(&*self.item)
    }
}

impl<T: Clone + Send + Sync + 'static> From<Vec<T>> for Lazy<T> {
    fn from(items: Vec<T>) -> Self {
        Self::new(items.len(), move |index| items[index].clone())
    }
}

impl<T> fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} items", self.len)
    }
}
