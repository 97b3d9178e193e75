"""Trains a Monopoly agent from wins alone, and then plays it against one that acts at random.

A policy is a table with a score for each verb, such as "build", in answer to each kind of
question. The agent takes the legal action that scores highest. Training is an evolution
strategy: each game tries its own variation of the table, which then moves towards those that won.
"""

import numpy as np

from dicewalk import monopoly

GAMES, STEPS = 512, 400

rng = np.random.default_rng(1)
games = monopoly.vector_env(num_envs=GAMES, players=2, opponents="default")
verbs, verb_of = np.unique([name.split()[0] for name in games.action_names], return_inverse=True)
questions = games.parts["question"]


def act(tables, seen):
    """An action for each game, each by its own table."""
    question = seen["observation"][..., questions].argmax(-1)
    scores = tables[np.arange(len(tables)), question][:, verb_of]
    return np.where(seen["action_mask"], scores, -np.inf).argmax(-1)


def train(generations=12):
    table = np.zeros((len(questions), len(verbs)), np.float32)
    for generation in range(generations):
        noise = rng.standard_normal((GAMES, *table.shape), np.float32)
        tables, wins, losses = table + noise, np.zeros(GAMES), 0
        seen, _ = games.reset(seed=generation)
        for _ in range(STEPS):
            seen, rewards, *_ = games.step(act(tables, seen))
            wins += rewards > 0
            losses += np.sum(rewards < 0)
        table += 2 * np.tensordot(wins - wins.mean(), noise, 1) / max(wins.sum(), 1)
        print(f"generation {generation + 1:2}: won {wins.sum():3.0f} and lost {losses:4}")
    return table


def play_random_agent(table, matches):
    """How many games the policy wins, with the two changing seats after each."""
    env, wins = monopoly.env(players=2), 0
    for match in range(matches):
        env.reset(seed=1000 + match)
        trained = env.possible_agents[match % 2]
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            if terminated or truncated:
                wins += agent == trained and reward > 0
                env.step(None)
            elif agent == trained:
                env.step(act(table[None], seen)[0])
            else:
                env.step(rng.choice(np.flatnonzero(seen["action_mask"])))
    return wins


if __name__ == "__main__":
    wins = play_random_agent(train(), 40)
    print(f"Against a random agent it won {wins} of 40 games.")
