# What a picture may change. One gnuplot draws many pictures, so each starts here.
warning = 0       # the remark under the heading is bad news
factor = 1        # from the curves' values to the axis's unit
level = NaN       # a horizontal line to judge the curves by
level_label = ""
crowded = 0       # too many curves for a key: label them where they end
label_tiles = 1   # say which multiple of a tile each vertical line is
most_tics = 10    # on the axis of n
curves = 0
rows = 0
