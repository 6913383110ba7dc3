[M2] (inlife)
#R B36/S23
#G 7
#C Name: Glider
#C Author: Richard K. Guy
#C A comment, à la carte.
#C
#C   Indented
$$$$$......*$.......*$.....***$
4 0 0 0 1
5 0 0 0 2
6 3 0 0 0
