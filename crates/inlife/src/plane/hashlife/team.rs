//! How the threads of a leap hand work to each other, stop, and pause for the tables to grow.
//!
//! The caller's thread *leads*: it alone reports progress and allocates, and the leap ends when it
//! has its answer. Each member holds a read lock on the tables from start to end, so no look-up takes
//! a lock. It lets go only at a *checkpoint* at which the tables are found to be full.
//!
//! A member that sees another idle *offers* some of its quads. An offer is only a hint of what will be
//! needed: the futures come back through the memo, and if nobody takes it, nothing is lost.

use super::tables::Tables;
use crate::plane::tree::Quad;
use crate::run::concurrent::{Padded, back_off};
use crate::run::threads::lock;
use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

/// How many futures the leader works out between two polls.
const POLL_INTERVAL: usize = 64;

/// An idle member sleeps after so many looks for work, which take about a millisecond.
const LOOKS_BEFORE_SLEEP: u32 = 4096;
const LOOKS_BETWEEN_SLEEPS: u32 = 128;
const SLEEP: Duration = Duration::from_micros(100);

/// The leap has ended. If that is early, the leader has the reason.
pub struct Stopped;

/// It is told how many futures have been worked out since its last call, and may end the leap.
pub type Poll<'a> = &'a mut dyn FnMut(usize) -> Result<()>;

pub struct Team<'a> {
    tables: Padded<RwLock<Tables<'a>>>,
    is_growing: AtomicBool,
    is_stopped: AtomicBool,
    idle: Padded<AtomicUsize>,
    /// One for each member, unless the leader is alone.
    offers: Vec<Padded<Offer>>,
}

#[derive(Default)]
struct Offer {
    /// The level of the quads' quarters, or zero if there is no offer.
    level: AtomicU32,
    quads: Mutex<Vec<Quad>>,
}

impl<'a> Team<'a> {
    pub fn new(tables: Tables<'a>, members: usize) -> Self {
        let (is_growing, is_stopped, idle) = Default::default();
        let offers =
            (0..if members > 1 { members } else { 0 }).map(|_| Padded::default()).collect();
        Self { tables: Padded(tables.into()), is_growing, is_stopped, idle, offers }
    }

    /// Member 0 is the leader, and has the `poll`.
    pub fn join<'t>(&'t self, number: usize, poll: Option<Poll<'t>>) -> Member<'t, 'a> {
        Member { team: self, number, tables: None, poll, work: 0, error: None }
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Tables<'a>> {
        self.tables.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The leader's part in growth. Each write lock waits for the others to let go.
    fn grow(&self) -> Result<()> {
        let write = || self.tables.write().unwrap_or_else(PoisonError::into_inner);
        let outcome = write().start_growth();
        self.read().rehash();
        let mut tables = write();
        tables.finish_growth();
        self.is_growing.store(false, Relaxed);
        outcome
    }
}

/// One thread's place in the team. When it is dropped, even by a panic, the others stop.
pub struct Member<'t, 'a> {
    team: &'t Team<'a>,
    number: usize,
    /// `None` only before the first checkpoint, during one, and after one that failed.
    tables: Option<RwLockReadGuard<'t, Tables<'a>>>,
    poll: Option<Poll<'t>>,
    /// How many futures it has worked out since the last poll.
    work: usize,
    pub error: Option<Error>,
}

impl<'a> Member<'_, 'a> {
    #[inline(always)]
    pub fn tables(&self) -> &Tables<'a> {
        self.tables.as_ref().expect("a checkpoint has been passed")
    }

    #[inline(always)]
    pub fn is_alone(&self) -> bool {
        self.team.offers.is_empty()
    }

    /// Counts some futures, and pauses or stops if the team does. Members pass one every few microseconds.
    #[inline(always)]
    pub fn checkpoint(&mut self, futures: usize) -> Result<(), Stopped> {
        self.work += futures;
        if self.work >= POLL_INTERVAL { self.synchronise() } else { Ok(()) }
    }

    /// A checkpoint that is never skipped. A member starts with one.
    #[inline(never)]
    pub fn synchronise(&mut self) -> Result<(), Stopped> {
        let (team, work, mut tries) = (self.team, std::mem::take(&mut self.work), 0);
        let mut fail = |error| {
            self.error = Some(error);
            Stopped
        };
        if let Some(poll) = self.poll.as_mut().filter(|_| work > 0) {
            poll(work).map_err(&mut fail)?;
        }
        loop {
            // The flags are read under the lock, so that tables which are half grown are never used.
            let tables = self.tables.take().unwrap_or_else(|| team.read());
            if team.is_stopped.load(Relaxed) {
                return Err(Stopped);
            } else if !team.is_growing.load(Relaxed) {
                self.tables = Some(tables);
                return Ok(());
            }
            tables.rehash();
            drop(tables);
            match self.poll {
                Some(_) => team.grow().map_err(&mut fail)?,
                None => back_off(&mut tries),
            }
        }
    }

    /// Has the tables that are short of places grown.
    pub fn grow_tables(&mut self) -> Result<(), Stopped> {
        self.team.is_growing.store(true, Relaxed);
        self.synchronise()
    }

    #[inline(always)]
    pub fn sees_idle_member(&self) -> bool {
        self.team.idle.load(Relaxed) > 0
    }

    /// Offers quads whose quarters are of this level, in place of its last offer.
    pub fn offer(&self, quads: impl Iterator<Item = Quad>, level: u32) {
        let offer = &self.team.offers[self.number];
        let mut list = lock(&offer.quads);
        list.clear();
        list.extend(quads);
        offer.level.store(level, Relaxed);
    }

    pub fn withdraw_offer(&self) {
        self.team.offers[self.number].level.store(0, Relaxed);
    }

    /// Waits until `is_over`, and gives `None`; or until it can take an offer of a level `below` this
    /// one, whose quads it moves to `quads`, and whose level it gives.
    pub fn wait(
        &mut self,
        is_over: impl Fn(&Tables) -> bool,
        below: u32,
        quads: &mut Vec<Quad>,
    ) -> Result<Option<u32>, Stopped> {
        let (idle, mut looks) = (&self.team.idle, 0);
        idle.fetch_add(1, Relaxed);
        let level = loop {
            self.synchronise()?;
            if is_over(self.tables()) {
                break None;
            } else if let Some(level) = self.take_offer(below, quads) {
                break Some(level);
            }
            back_off(&mut looks);
            if looks >= LOOKS_BEFORE_SLEEP && looks % LOOKS_BETWEEN_SLEEPS == 0 {
                // While it sleeps, nobody should split a batch for it. The leader must still poll.
                idle.fetch_sub(1, Relaxed);
                std::thread::sleep(SLEEP);
                idle.fetch_add(1, Relaxed);
                self.work += 1;
            }
        };
        idle.fetch_sub(1, Relaxed);
        Ok(level)
    }

    /// Takes the offer of the highest level, which is likely to be the most work.
    fn take_offer(&self, below: u32, quads: &mut Vec<Quad>) -> Option<u32> {
        let levels = self.team.offers.iter().map(|offer| (offer.level.load(Relaxed), offer));
        let suitable = levels.filter(|(level, _)| (1..below).contains(level));
        let (level, offer) = suitable.max_by_key(|(level, _)| *level)?;
        let mut list = offer.quads.try_lock().ok()?;
        offer.level.compare_exchange(level, 0, Relaxed, Relaxed).ok()?;
        std::mem::swap(&mut *list, quads);
        Some(level)
    }
}

impl Drop for Member<'_, '_> {
    fn drop(&mut self) {
        self.team.is_stopped.store(true, Relaxed);
    }
}
