"""Learned policies: their observations, their actions and their files. Training and play share this code."""
