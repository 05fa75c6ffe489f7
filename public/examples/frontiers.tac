A -> B
B -> C, D
C -> G
D -> E, F
E -> G
F -> E, H
G -> B, H
