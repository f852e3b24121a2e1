def count_words(text):
    counts, words, index = {}, text.lower().split(), 0
    while index < len(words):
        counts[words[index]] = counts.get(words[index], 0) + 1
    return counts
