//! The two sides of a comparison.

use std::ops::{Index, IndexMut};

use unguise_report::{Phrase, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Questioned,
    Known,
}

impl Role {
    pub fn other(self) -> Role {
        if self == Role::Questioned { Role::Known } else { Role::Questioned }
    }

    /// What a refusal calls it.
    pub fn name(self) -> Phrase {
        match self {
            Role::Questioned => phrase!("side-questioned"),
            Role::Known => phrase!("side-known"),
        }
    }
}

/// One thing for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
pub struct Sides<T> {
    pub questioned: T,
    pub known: T,
}

impl<T> Sides<T> {
    pub(crate) fn from_fn(mut make: impl FnMut(Role) -> T) -> Self {
        Sides { questioned: make(Role::Questioned), known: make(Role::Known) }
    }

    pub fn map<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> Sides<U> {
        Sides::from_fn(|role| change(&self[role]))
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        [&self.questioned, &self.known].into_iter()
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = (Role, &T)> {
        [Role::Questioned, Role::Known].into_iter().zip(self.iter())
    }
}

impl<T, E> Sides<Result<T, E>> {
    pub fn transpose(self) -> Result<Sides<T>, E> {
        Ok(Sides { questioned: self.questioned?, known: self.known? })
    }
}

/// Every pair of a questioned and a known item, row by row.
pub fn pairs<'a, T: Copy>(lists: Sides<&'a [T]>) -> impl Iterator<Item = Sides<T>> + 'a {
    lists
        .questioned
        .iter()
        .flat_map(move |&questioned| lists.known.iter().map(move |&known| Sides { questioned, known }))
}

impl<T> Index<Role> for Sides<T> {
    type Output = T;

    fn index(&self, role: Role) -> &T {
        if role == Role::Questioned { &self.questioned } else { &self.known }
    }
}

impl<T> IndexMut<Role> for Sides<T> {
    fn index_mut(&mut self, role: Role) -> &mut T {
        if role == Role::Questioned { &mut self.questioned } else { &mut self.known }
    }
}
