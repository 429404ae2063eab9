"""Prints the processor seconds that pandas and llreval take over a file of scores, then its EER, Cllr and minimum Cllr."""

import sys
import time

import pandas as pd
from llreval.quick_eval import scoreslabels_2_eer_cllr_mincllr

start = time.process_time()
trials = pd.read_csv(sys.argv[1], usecols=["score", "label"], dtype={"label": "category"})
figures = scoreslabels_2_eer_cllr_mincllr(trials["score"].to_numpy(), (trials["label"] == "target").to_numpy(int))
print(time.process_time() - start, *figures)
