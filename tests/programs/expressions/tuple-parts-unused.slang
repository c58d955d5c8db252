void parts(Tuple<int, int> copied)
{
    let pair = makeTuple(1, 2);
    pair._1; // error E40008
    pair._1_0;
    copied._1;
}
