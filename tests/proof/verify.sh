# verify --proof.
source "$(dirname "$0")/../command/common.bash"

printf '3 2\n2 2\n2 2\n2 2\n' >three.etc
echo 0 0 1 >best.txt
echo 0 0 0 >worst.txt
printf 'gridspan-proof 1\nshape 3 2\nscale 1\nbound 4\nprices 0 1 1 1 2 1\nrefute\n' >proof
figures() { echo "$(column lower_bound) $(printf %.0f "$(column lp_bound)") $(column gap_percent) $(column optimal)"; }

gridspan verify three.etc best.txt --proof proof --format csv
same "$(figures)" "4 3 0 1"
gridspan verify three.etc best.txt --proof proof
holds out "The schedule is optimal"
gzip <proof >packed
gridspan verify three.etc worst.txt --proof packed --format csv
same "$(figures)" "4 3 50 0"
gridspan verify three.etc worst.txt --proof packed
holds out "below 4." "does not show"

# The quick bound stands where it is the better.
sed 's/bound 4/bound 2/' proof >weak
gridspan verify three.etc best.txt --proof weak --format csv
same "$(column lower_bound) $(column optimal)" "3 0"

sed 's/bound 4/bound 6/' proof >forged
refuses forged:6: verify three.etc worst.txt --proof forged
head -c -4 packed >cut
refuses cut: verify three.etc best.txt --proof cut
refuses absent: verify three.etc best.txt --proof absent
printf '3 2\n1 1\n2 2\n2 2\n' >other.etc
refuses "another matrix" verify other.etc best.txt --proof proof

# The linear program alone splits even the task that decides the makespan.
printf '2 2\n10 10\n1 1\n' >long.etc
echo 0 1 >apart.txt
for command in 'verify long.etc apart.txt' 'compare long.etc --scheduler mct'; do
    gridspan $command --format csv
    same "$(column lower_bound) $(printf %.5f "$(column lp_bound)")" "10 5.50000"
done
